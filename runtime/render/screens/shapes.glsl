// One pixel of a quad, in sRGB, multiplied by its alpha. `texel(slot, place)` comes before this.
uniform float height;  // of the layer
flat in vec4 box, radius, color, other, edge, manner, texels, window, window_radius;

// How far a point is outside a box with rounded corners.
float outside(vec2 point, vec4 edges, vec4 corners) {
    vec2 from_middle = point - 0.5 * (edges.xy + edges.zw);
    vec2 pair = from_middle.y < 0.0 ? corners.xy : corners.wz;
    float r = from_middle.x < 0.0 ? pair.x : pair.y;
    vec2 past = abs(from_middle) - 0.5 * (edges.zw - edges.xy) + r;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - r;
}

float covered(float gap) {
    return clamp(0.5 - gap, 0.0, 1.0);
}

// Less than half a step of eight bits, so that a long fade shows no bands.
float grain(vec2 point) {
    return (fract(dot(floor(point), vec2(0.7548777, 0.5698403))) - 0.5) * 0.98 / 255.0;
}

vec4 filled(vec2 at, float gap) {
    vec4 fill = color;
    if (color != other) {
        float along = 0.5 + dot(at - 0.5 * (box.xy + box.zw), manner.zw);
        fill = mix(color, other, clamp(along, 0.0, 1.0));
        fill = max(fill + grain(at) * vec4(1.0, 1.0, 1.0, float(color.a != other.a)), 0.0);
    }
    float whole = covered(gap), line = whole - covered(gap + manner.y);
    return fill * (whole - line * edge.a) + edge * line;
}

// The share of a Gaussian that lies below a number of deviations, to within 0.0002.
vec2 below(vec2 deviations) {
    vec2 x = clamp(deviations, -4.0, 4.0);
    return 1.0 / (1.0 + exp(-x * (1.5976 + 0.070566 * x * x)));
}

vec4 shaded(vec2 at, float gap) {
    vec2 point = at - manner.zw;
    float deviation = max(manner.y, 0.3);
    // That is exact for square corners. Round ones are blurred by their distance.
    vec2 sides = below((box.zw - point) / deviation) - below((box.xy - point) / deviation);
    float rounded = below(vec2(-outside(point, box, radius) / deviation)).x;
    float share = min(sides.x * sides.y, rounded) * (1.0 - covered(gap));
    return color * share;
}

vec4 stroked(vec2 at) {
    vec2 way = box.zw - box.xy, point = at - box.xy;
    float along = clamp(dot(point, way) / max(dot(way, way), 1e-6), 0.0, 1.0);
    return color * covered(length(point - way * along) - 0.5 * manner.y);
}

// `other` is where one copy of the image lies, and `texels` where it is in its texture.
vec4 pictured(vec2 at) {
    int flags = int(manner.z);
    vec2 share = (at - other.xy) / (other.zw - other.xy);
    if ((flags & TILED) != 0) share = fract(share);
    vec2 place = mix(texels.xy, texels.zw, share);
    if ((flags & SHARP) != 0) place = floor(place) + 0.5;
    vec2 low = min(texels.xy, texels.zw), high = max(texels.xy, texels.zw);
    // Nothing may bleed in from its neighbours. A glyph has a clear border, which it needs.
    float inset = (flags & GLYPH) != 0 ? -1.0 : 0.5;
    vec4 found = texel(int(manner.y), max(min(place, high - inset), low + inset));
#ifdef HAS_LINEAR
    if ((flags & LINEAR) != 0) found = encoded(found);
#endif
    return found * color;
}

void main() {
    vec2 at = vec2(gl_FragCoord.x, height - gl_FragCoord.y);
    int kind = int(manner.x);
    float gap = outside(at, box, radius);
    if (kind == BOX) pixel = filled(at, gap);
    else if (kind == IMAGE) pixel = pictured(at) * covered(gap);
    else if (kind == SHADOW) pixel = shaded(at, gap);
    else pixel = stroked(at);
    if (window_radius != vec4(0.0)) pixel *= covered(outside(at, window, window_radius));
}
