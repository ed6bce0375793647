#version 330 core

const int LAMPS = 6;
const vec3 TO_MOON = normalize(vec3(-0.5, 0.7, 0.4));

uniform vec3 lamp_places[LAMPS], lamp_colors[LAMPS];

in vec3 position, normal, glow;
out vec4 pixel;

void main() {
    vec3 light = vec3(0.03, 0.045, 0.1) * (0.7 + 1.5 * max(dot(normal, TO_MOON), 0.0));
    for (int i = 0; i < LAMPS; i++) {
        vec3 way = lamp_places[i] - position;
        light += lamp_colors[i] * max(dot(normal, normalize(way)), 0.0) / (1.0 + dot(way, way));
    }
    pixel = vec4(0.3 * light + glow, 1.0);
}
