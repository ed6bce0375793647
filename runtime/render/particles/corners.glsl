// Makes two triangles of each sprite, whose numbers are five texels. sprites.py packs them.
uniform sampler2D ww_sprites;
uniform mat4 ww_view_projection;
uniform vec3 ww_right, ww_up;

out vec3 sprite_position;
out vec2 sprite_place;
flat out vec4 sprite_color, sprite_state, sprite_style;
flat out vec3 sprite_across, sprite_along;

const int CORNERS[6] = int[](0, 1, 2, 2, 1, 3);

vec3 unit_or(vec3 vector, vec3 otherwise) {
    float size = length(vector);
    return size > 1e-5 ? vector / size : otherwise;
}

void main() {
    int sprite = gl_VertexID / 6, corner = CORNERS[gl_VertexID % 6];
    int in_row = textureSize(ww_sprites, 0).x / 5;
    ivec2 first = ivec2(sprite % in_row * 5, sprite / in_row);
    vec4 body = texelFetch(ww_sprites, first, 0);
    sprite_color = texelFetch(ww_sprites, first + ivec2(1, 0), 0);
    vec4 motion = texelFetch(ww_sprites, first + ivec2(2, 0), 0);  // its streak, and its angle
    sprite_state = texelFetch(ww_sprites, first + ivec2(3, 0), 0);
    vec4 style = texelFetch(ww_sprites, first + ivec2(4, 0), 0);
    sprite_style = vec4(style.xyz, body.w);

    vec3 right = ww_right, up = ww_up;
    if (style.w == 1.0) {
        up = vec3(0.0, 1.0, 0.0);
        right = unit_or(cross(up, direction_to_eye(body.xyz)), ww_right);
    } else if (style.w == 2.0) {
        right = vec3(1.0, 0.0, 0.0);
        up = vec3(0.0, 0.0, -1.0);
    }
    float sine = sin(radians(motion.w)), cosine = cos(radians(motion.w));
    sprite_across = right * cosine + up * sine;
    sprite_along = up * cosine - right * sine;
    vec3 front = style.w == 0.0 ? direction_to_eye(body.xyz) : cross(right, up);
    vec3 streak = motion.xyz - front * dot(motion.xyz, front);
    if (dot(streak, streak) > 1e-10) {
        sprite_along = normalize(streak);
        sprite_across = cross(sprite_along, front);
    }
    sprite_place = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
    vec3 offset = sprite_across * sprite_place.x + sprite_along * sprite_place.y;
    sprite_position = body.xyz + 0.5 * (body.w * offset + streak * (sprite_place.y - 1.0));
    gl_Position = ww_view_projection * vec4(sprite_position, 1.0);
}
