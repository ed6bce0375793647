// Wraps a pass's `main`, and drops the pixels that an instance's dissolve leaves out.
#ifdef WW_DISSOLVES
flat in float ww_vertex_share;
void ww_main();

void main() {
    ww_main();  // first, as derivatives are undefined once a neighbour has been discarded
    if (ww_is_within(abs(ww_vertex_share)) == (ww_vertex_share < 0.0)) discard;
}

#define main ww_main
#endif
