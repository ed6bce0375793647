// Wraps a pass's `main`, and drops the pixels that an instance's dissolve leaves out.
#ifdef WW_DISSOLVES
flat in float ww_vertex_share;
void ww_main();

void main() {
    ww_main();  // first, as derivatives are undefined once a neighbour has been discarded
    // Bayer's matrix of 8 by 8.
    ivec2 at = ivec2(gl_FragCoord.xy);
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) {
        rank = 4 * rank + 2 * ((at.x ^ at.y) >> bit & 1) + (at.y >> bit & 1);
    }
    bool is_within = (float(rank) + 0.5) / 64.0 < abs(ww_vertex_share);
    if (is_within == (ww_vertex_share < 0.0)) discard;
}

#define main ww_main
#endif
