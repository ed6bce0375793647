"""GLSL for the operations that it lacks, or leaves undefined where Python doesn't."""

_QUOTIENT = """\
// Rounds down. GLSL's own division is undefined below zero.
int ww_m_quotient(int a, int b) {
    int whole = abs(a) / abs(b);
    return (a < 0) == (b < 0) ? whole : -whole - int(whole * abs(b) != abs(a));
}"""
_MODULO = """\
int ww_m_modulo(int a, int b) {
    return a - b * ww_m_quotient(a, b);
}"""
_POW = """\
// Also for a base below zero, and for 0 to the power 0.
float ww_m_pow(float base, float exponent) {
    float size = exponent == 0.0 ? 1.0 : pow(abs(base), exponent);
    return base < 0.0 && mod(exponent, 2.0) == 1.0 ? -size : size;
}"""
_ATAN2 = """\
float ww_m_atan2(float y, float x) {
    return x == 0.0 && y == 0.0 ? 0.0 : atan(y, x);
}"""
_ASIN = """\
// Some drivers' own is right to only three places.
float ww_m_asin(float sine) {
    return atan(sine, sqrt(max((1.0 - sine) * (1.0 + sine), 0.0)));
}"""
_ACOS = """\
// Some drivers' own is right to only three places.
float ww_m_acos(float cosine) {
    return atan(sqrt(max((1.0 - cosine) * (1.0 + cosine), 0.0)), cosine);
}"""
_SMOOTHSTEP = """\
// The edges may be in either order.
float ww_m_smoothstep(float low, float high, float value) {
    float t = clamp((value - low) / (high - low), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}"""
_ROUND = """\
float ww_m_round(float value, int digits) {
    float scale = roundEven(pow(10.0, float(abs(digits))));
    return digits < 0 ? roundEven(value / scale) * scale : roundEven(value * scale) / scale;
}"""
_NORMALIZE = """\
// Zero stays zero.
TYPE ww_m_normalize(TYPE v) {
    return dot(v, v) > 0.0 ? normalize(v) : v;
}"""
_COMBINE = """\
// The product of two quaternions.
vec4 ww_m_combine(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}"""
_ROTATE = """\
vec3 ww_m_rotate(vec4 rotation, vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}"""

# Each function's name, less `ww_m_`, with its definition after those that it calls.
HELPERS: dict[str, tuple[str, ...]] = {
    "quotient": (_QUOTIENT,),
    "modulo": (_QUOTIENT, _MODULO),
    "pow": (_POW,),
    "atan2": (_ATAN2,),
    "asin": (_ASIN,),
    "acos": (_ACOS,),
    "smoothstep": (_SMOOTHSTEP,),
    "round": (_ROUND,),
    "normalize": (_NORMALIZE,),
    "combine": (_COMBINE,),
    "rotate": (_ROTATE,),
}
