flat out mat3 ww_plant_turn;

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    ww_plant_turn = inverse(mat3(object));
    position = ww_swayed(position, time, ww_give.y);
}
