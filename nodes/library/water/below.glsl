// The whole picture, for a camera that is under the surface.
void main() {
    float far = textureLod(depths, uv, 0.0).r;
    vec3 point = world_at(uv, min(far, 0.99999)), light = textureLod(behind, uv, 0.0).rgb;
    if (far >= 1.0) point = eye + normalize(point - eye) * 1e4;
    float blur = min(length(dFdx(point)), length(dFdy(point)));
    light *= caustics(point, max(level - point.y - 0.3, 0.0), blur);
    pixel = vec4(veiled(light, point), 1.0);
}
