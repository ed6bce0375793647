// ww_value(0): its height, how much of it shows, the hairs' length in the world, the gap to the next.
// ww_value(1): its rank, two pixels in metres, and how far the hairs stand out of the texture.
in vec2 ww_in_uv7;         // see coats.py
uniform vec4 ww_fur_lie;   // the way that it is combed, in the mesh's space, and its droop
uniform vec4 ww_fur_shape;
out vec3 ww_fur_root, ww_fur_side;  // at rest, so that hairs stay on their skin
out vec4 ww_fur_slice;              // the height, how much shows, the gap, and how far they stand

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    vec4 own = ww_value(0), more = ww_value(1);
    vec3 view = normalize(eye - position);
    float up = own.x, shown = own.y;
#ifdef WW_FUR_FINS
    shown *= 1.0 - smoothstep(0.15, 0.45, abs(dot(normal, view)));
    up = ww_in_uv7.y * min(shown * 20.0, 1.0);  // it lies flat where it isn't at the silhouette
#endif
    vec3 wind = ww_wind_at(position * 2.5, time * 2.0) * ww_fur_shape.w;
#ifndef ww_wind_at
    wind *= 0.07 + 0.04 * sin(time * 7.0 + dot(position, vec3(0.5, 0.7, 0.6)) / max(own.z, 1e-4));
#endif
    vec3 comb = ww_fur_lie.xyz * mat3(object);
    vec3 push = comb * (length(ww_fur_lie.xyz) / max(length(comb), 1e-9)) + wind;
    push.y -= 1.5 * ww_fur_lie.w;
    push -= normal * min(dot(push, normal), 0.0);  // so that no hair goes into the skin
    position += normalize(normal + push * (0.3 + 0.7 * up)) * (up * own.z);
#ifndef WW_FUR_FINS
    // The lowest shell hides the skin, even a simplified one, and this moves no pixel of it.
    if (more.x == 0.0) position += view * max(more.y * (1.0 - 0.8 * more.z), 0.03 * own.z);
#endif
    ww_fur_root = ww_in_position * ww_in_uv7.x;
    ww_fur_side = ww_in_normal;
    ww_fur_slice = vec4(up, shown, own.w, more.z);
}
