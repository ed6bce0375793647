// A material's images have their top row first.
uniform sampler2D source;

void main() {
    pixel = texture(source, vec2(uv.x, 1.0 - uv.y));
}
