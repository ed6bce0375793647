// Morphs and skins a vertex. deformers.py lays the table out. `block` is a pose's first texel.
#ifdef WW_POSED
uniform sampler2D ww_poses;
uniform int ww_first_joint, ww_first_morph;  // this part's, within a block

vec4 ww_pose_texel(int index) {
    return texelFetch(ww_poses, ivec2(index & 1023, index >> 10), 0);  // as in tables.py
}
#endif

#ifdef WW_IN_LOOKUPS
in vec3 ww_in_lookups;  // its column among the morphs, and the span of its further joints
#endif

#ifdef WW_MORPH_TEXELS
void ww_morph(int block, inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    float column = ww_in_lookups.x;
    if (column < 0.0) return;
    for (int i = block + ww_first_morph;; i++) {
        vec4 target = ww_pose_texel(i);  // its weight, first texel, and first and last column
        if (!(abs(target.x) > 0.0)) break;
        if (column < target.z || column > target.w) continue;
        int at = int(target.y) + int(column - target.z) * WW_MORPH_TEXELS;
        position += target.x * ww_pose_texel(at).xyz;
        if (WW_MORPH_TEXELS > 1) normal += target.x * ww_pose_texel(at + 1).xyz;
        if (WW_MORPH_TEXELS > 2) tangent += target.x * ww_pose_texel(at + 2).xyz;
    }
}
#endif

#ifdef WW_IN_JOINTS
in vec4 ww_in_joints;
in vec4 ww_in_weights;

mat3x4 ww_joint(int block, float joint) {
    int at = block + ww_first_joint + 3 * int(joint);
    return mat3x4(ww_pose_texel(at), ww_pose_texel(at + 1), ww_pose_texel(at + 2));
}

// The rows of the blend of its joints' matrices.
mat4 ww_skin(int block) {
    mat3x4 rows = ww_in_weights.x * ww_joint(block, ww_in_joints.x);
    rows += ww_in_weights.y * ww_joint(block, ww_in_joints.y);
    rows += ww_in_weights.z * ww_joint(block, ww_in_joints.z);
    rows += ww_in_weights.w * ww_joint(block, ww_in_joints.w);
#ifdef WW_FURTHER_JOINTS
    for (int i = int(ww_in_lookups.y); i < int(ww_in_lookups.z); i++) {
        vec4 further = ww_pose_texel(i);
        rows += further.y * ww_joint(block, further.x);
    }
#endif
    return mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0));
}
#endif
