// Whether this pixel is among a share of them all, by Bayer's matrix of 8 by 8.
bool ww_is_within(float share) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) {
        rank = 4 * rank + 2 * ((at.x ^ at.y) >> bit & 1) + (at.y >> bit & 1);
    }
    return (float(rank) + 0.5) / 64.0 < share;
}
