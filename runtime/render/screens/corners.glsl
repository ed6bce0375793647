// Six vertices for each quad of a table, whose columns are those of quads.py.
uniform sampler2D table;
uniform vec4 region;  // the viewport's left, top, right and bottom, in pixels from the top left

flat out vec4 box, radius, color, other, edge, manner, texels, window, window_radius;

void main() {
    int quad = gl_VertexID / 6, corner = gl_VertexID % 6;
    ivec2 first = ivec2(quad % IN_ROW * COLUMNS, quad / IN_ROW);
    vec4 bounds = texelFetch(table, first, 0);
    box = texelFetch(table, first + ivec2(1, 0), 0);
    radius = texelFetch(table, first + ivec2(2, 0), 0);
    color = texelFetch(table, first + ivec2(3, 0), 0);
    other = texelFetch(table, first + ivec2(4, 0), 0);
    edge = texelFetch(table, first + ivec2(5, 0), 0);
    manner = texelFetch(table, first + ivec2(6, 0), 0);
    texels = texelFetch(table, first + ivec2(7, 0), 0);
    window = texelFetch(table, first + ivec2(8, 0), 0);
    window_radius = texelFetch(table, first + ivec2(9, 0), 0);
    bvec2 is_far = bvec2(corner == 1 || corner > 3, corner == 2 || corner == 3 || corner == 5);
    vec2 at = clamp(mix(bounds.xy, bounds.zw, is_far), region.xy, region.zw);
    vec2 share = (at - region.xy) / (region.zw - region.xy);
    gl_Position = vec4(2.0 * share.x - 1.0, 1.0 - 2.0 * share.y, 0.0, 1.0);
}
