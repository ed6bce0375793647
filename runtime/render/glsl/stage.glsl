// What every shader starts with. docs/rendering.md lists the public names, which are fixed for
// ever: any other name, here and in the other preludes, starts with `ww_` or `WW_`.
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

struct Surface {
    vec3 position;
    vec3 normal;  // zero for a point or line that has none
    vec3 mesh_normal;  // with no normal map
    vec2 uv;  // the mesh's first set
    vec3 color;
    float alpha;
    vec3 emissive;
    float metallic;
    float roughness;
    float occlusion;
    bool unlit;  // show `color` plus `emissive`, whatever the light
    float toon_bands;  // from 2 to 8 tones, the unlit one included; 0 if it is not toon
    float toon_softness;  // the share of each band over which it fades in
    float toon_highlight;  // the highlight's size, from 0 to 1
    float toon_rim;  // the rim's width, from 0 to 1
};

// stage.py packs this block.
layout(std140) uniform ww_Stage {
    vec3 eye;
    float light_count;
    vec3 ambient_sky;
    vec3 ambient_ground;
    vec4 ww_viewer;  // the eye, or with w = 0 the way to an orthographic camera
    mat4 ww_clip_to_world;
    mat4 ww_clip_to_camera;
    Light lights[128];  // suns first
};

// The unit vector from a point towards the camera. Unlike `eye`, it suits orthographic ones too.
vec3 direction_to_eye(vec3 position) {
    return normalize(ww_viewer.xyz - position * ww_viewer.w);
}

// The point that a pixel of the camera's picture shows, given its depth as a `Depth` holds it.
vec3 world_at(vec2 uv, float depth) {
    vec4 point = ww_clip_to_world * vec4(2.0 * vec3(uv, depth) - 1.0, 1.0);
    return point.xyz / point.w;
}

// How far in front of the camera a depth is, in metres. Only in a mirror does `uv` matter.
float metres_at(vec2 uv, float depth) {
    vec4 point = ww_clip_to_camera * vec4(2.0 * vec3(uv, depth) - 1.0, 1.0);
    return -point.z / point.w;
}

float metres_at(float depth) {
    return metres_at(vec2(0.5), depth);
}
