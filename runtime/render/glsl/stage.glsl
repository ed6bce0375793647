// The eye and the lights. stage.py packs this block.
const float SUN = 0.0, POINT = 1.0, SPOT = 2.0;

struct Light {
    vec3 position;
    float kind;
    vec3 direction;
    float range;
    vec3 color;
    float cos_edge;  // where a spot's light ends
    float cos_core;  // where it starts to fade
};

layout(std140) uniform Stage {
    vec3 eye;
    float light_count;
    vec3 ambient_sky;
    vec3 ambient_ground;
    vec4 stage_padding;
    Light lights[128];  // suns first
};
