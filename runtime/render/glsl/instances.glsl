// What each instance has besides its matrix: its material's inputs, values and last matrix.
#if defined(WW_GRAPH) || defined(WW_MOTION) || defined(WW_MADE)
uniform sampler2D ww_instances;
uniform int ww_first_instance, ww_texels;
uniform float ww_present_time, ww_previous_time;

int ww_first_texel(int instance) {
    return (ww_first_instance + instance) * ww_texels;
}

vec4 ww_texel(int index) {
    return texelFetch(ww_instances, ivec2(index & 1023, index >> 10), 0);  // as in tables.py
}
#else
const float ww_present_time = 0.0;
#endif
