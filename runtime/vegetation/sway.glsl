// Bends a plant in the wind. All goes by where a vertex is, so what touches stays touching.
uniform vec3 ww_give;  // how far it bends and flutters, and its radius over its height

vec3 ww_swayed(vec3 position, float time, float flutter) {
    vec4 plant = ww_value(0);  // its root, and its height
    vec3 own = (position - plant.xyz) / plant.w, wind = ww_wind_at(plant.xyz, time);
    float speed = length(wind), strength = speed / (speed + 12.0);
    vec3 way = wind / max(speed, 1e-6), aside = vec3(-way.z, 0.0, way.x);
    // The tall swing slowly, and no two together.
    float swing = time * 6.0 * inversesqrt(plant.w + 1.0) + dot(plant.xz, vec2(0.37, 0.59));
    vec3 lean = way * (0.7 + 0.25 * sin(swing)) + aside * 0.15 * sin(0.83 * swing + 1.0);
    float rise = clamp(own.y, 0.0, 1.2);
    vec3 moved = lean * (0.15 * ww_give.x * strength * rise * rise);
    moved.y -= 0.67 * dot(moved, moved) / max(rise, 0.01);  // a trunk keeps its length
    if (flutter > 0.0) {
        float out_ = min(length(own.xz) / ww_give.z, 1.0) * min(6.0 * rise, 1.0);
        float bough = sin(2.1 * swing + dot(own, vec3(9.0, 5.0, 7.0)));
        vec3 leaf = sin(time * vec3(9.1, 11.3, 7.7) + own.yzx * 90.0 + own.zxy * 53.0);
        vec3 boughs = (0.6 * way + bough * (vec3(0.0, 0.8, 0.0) + 0.4 * way)) * 0.02 * out_;
        moved += (boughs + 0.008 * leaf) * (out_ * strength * flutter);
    }
    return position + moved * plant.w;
}
