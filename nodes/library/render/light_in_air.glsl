// The light at points that are on no surface. light_in_air.py declares the $WW_AIR_ constants.
uniform sampler2DShadow $ww_air_sun_atlas, $ww_air_spot_atlas, $ww_air_point_atlas;
uniform int $ww_air_sun_count, $ww_air_spot_count, $ww_air_point_count;
uniform mat4 $ww_air_sun_matrices[$WW_AIR_TILES];
uniform vec4 $ww_air_sun_tiles[$WW_AIR_TILES];  // each one's middle and half its size, in the atlas
uniform mat4 $ww_air_spot_matrices[WW_MAX_LAMPS], $ww_air_point_matrices[WW_MAX_LAMPS];
uniform ivec3 $ww_air_spot_tiles[WW_MAX_LAMPS], $ww_air_point_tiles[WW_MAX_LAMPS];
uniform float $ww_air_spot_side, $ww_air_point_side;

// The share of a line that the sun reaches, by four looks at the finest cascade that holds it.
float $sun_between(vec3 start, vec3 end, float stagger) {
    if (!$WW_AIR_SUN) return 1.0;
    vec3 from, to;
    vec4 tile;
    for (int i = $WW_AIR_TILES - 1; i >= 0; i--) {
        vec3 a = ($ww_air_sun_matrices[i] * vec4(start, 1.0)).xyz;
        vec3 b = ($ww_air_sun_matrices[i] * vec4(end, 1.0)).xyz;
        vec2 outer = max(abs(a.xy), abs(b.xy));
        if (i >= $ww_air_sun_count - 1 || max(outer.x, outer.y) < 0.98) {
            from = a;
            to = b;
            tile = $ww_air_sun_tiles[i];
        }
    }
    float dark = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 clip = mix(from, to, (float(i) + stagger) / 4.0);
        vec3 at = vec3(tile.xy + clip.xy * tile.zw, min(0.5 + 0.5 * clip.z, 1.0));
        bool is_mapped = max(abs(clip.x), abs(clip.y)) < 0.98;
        dark += float(is_mapped) * (1.0 - textureLod($ww_air_sun_atlas, at, 0.0));
    }
    return 1.0 - dark / 4.0;
}

int $mapped_lamp_count() {
    return ($WW_AIR_SPOTS ? $ww_air_spot_count : 0) + ($WW_AIR_POINTS ? $ww_air_point_count : 0);
}

// Mapped lamps are numbered from 0, those of the spot lights' atlas first.
bool $ww_is_spot(int number) {
    return $WW_AIR_SPOTS && (!$WW_AIR_POINTS || number < $ww_air_spot_count);
}

Light $mapped_lamp(int number) {
    int index = $ww_is_spot(number) ? $ww_air_spot_tiles[number].x
        : $ww_air_point_tiles[number - $ww_air_spot_count].x;
    return lights[index];
}

// What a white matt speck that faced the lamp would give back.
vec3 $lamplight_at(int number, vec3 position) {
    Light lamp = $mapped_lamp(number);
    vec3 ray = position - lamp.position;
    float square = max(dot(ray, ray), 1e-4), reach = square / (lamp.range * lamp.range);
    float inside = dot(ray, lamp.direction) * inversesqrt(square) - lamp.cos_edge;
    float cone = clamp(inside / max(lamp.cos_core - lamp.cos_edge, 1e-3), 0.0, 1.0);
    float share = max(1.0 - reach * reach, 0.0) / square * (lamp.kind == SPOT ? cone * cone : 1.0);
    Surface speck;
    speck.position = position;
    speck.mesh_normal = vec3(0.0);
    if ($ww_is_spot(number)) {
        ivec3 tiles = $ww_air_spot_tiles[number];
        mat4 matrix = $ww_air_spot_matrices[number];
        share *= ww_lamp_shadow(speck, $ww_air_spot_atlas, $ww_air_spot_side, tiles, matrix);
    } else if ($WW_AIR_POINTS) {
        ivec3 tiles = $ww_air_point_tiles[number - $ww_air_spot_count];
        mat4 matrix = $ww_air_point_matrices[number - $ww_air_spot_count];
        share *= ww_lamp_shadow(speck, $ww_air_point_atlas, $ww_air_point_side, tiles, matrix);
    }
    return share > 0.0 ? lamp.color * share : vec3(0.0);
}
