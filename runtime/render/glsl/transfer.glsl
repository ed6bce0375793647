// Lights a vertex by its radiance transfer. baked/transfer.py lays out the table.
uniform sampler2D ww_transfer_table;  // ten texels for each vertex
uniform sampler2D ww_transfer_light;  // the environment's three forms side by side, then the suns'
uniform int ww_transfer_first;
uniform mat3 ww_transfer_axes;  // from the model's to the part's
uniform vec3 ww_transfer_shares;  // of all the light, of the suns' bounces, and of its own
centroid out vec3 ww_transferred;

// One colour of some light, in the model's axes, as factors of the nine polynomials.
float[9] ww_transfer_terms(int form, mat4 turn) {
    mat4 m;
    for (int i = 0; i < 4; i++) m[i] = texelFetch(ww_transfer_light, ivec2(4 * form + i, 0), 0);
    m = transpose(turn) * m * turn;
    return float[9](
        m[3][3], 2.0 * m[1][3], 2.0 * m[2][3], 2.0 * m[0][3], 2.0 * m[0][1], 2.0 * m[1][2],
        0.5 * m[2][2], 2.0 * m[0][2], 0.5 * (m[0][0] - m[1][1])
    );
}

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    mat3 axes = transpose(mat3(object)) * ww_transfer_axes;
    for (int i = 0; i < 3; i++) axes[i] /= max(length(axes[i]), 1e-30);
    vec4 weights[10];
    for (int i = 0; i < 10; i++) {
        int at = 10 * (ww_transfer_first + gl_VertexID) + i;
        weights[i] = texelFetch(ww_transfer_table, ivec2(at & 1023, at >> 10), 0);
    }
    vec3 round_ = vec3(0.0), sunny = vec3(0.0);
    for (int c = 0; c < 3; c++) {
        float sky[9] = ww_transfer_terms(c, mat4(axes));
        float suns[9] = ww_transfer_terms(3 + c, mat4(axes));
        for (int i = 0; i < 9; i++) {
            round_[c] += sky[i] * (weights[i][c] + weights[i].a);
            sunny[c] += suns[i] * weights[i][c];  // their straight light is live
        }
    }
    ww_transferred = max(round_, 0.0) + max(sunny, 0.0) * ww_transfer_shares.y;
    ww_transferred += weights[9].rgb * ww_transfer_shares.z;
    ww_transferred *= ww_transfer_shares.x;
}
