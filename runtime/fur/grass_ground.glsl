// The terrain under the grass: dark between near blades, and far away the texture alone.
void ww_made_surface(inout Surface s) {
    ww_grass_below(s);
    float cover = texture(ww_grass_cover, s.uv).r;
    float broad = texture(ww_land_images, vec3(s.position.xz / 131.0, 0.0)).w;
    float fine = texture(ww_land_images, vec3(s.position.zx / 23.0, 0.0)).w;
    vec3 slope, shade = ww_grass_shade(s.position, s.mesh_normal, cover, ww_present_time, slope);
    shade *= ww_grass_mottle(ww_grass_lushness(broad, fine));
    s.color = min(s.color * mix(vec3(1.0), shade, cover), 1.0);
    s.roughness = mix(s.roughness, 1.0, cover);
}
