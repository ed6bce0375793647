import numpy as np


def test_space_goes_to_the_next_scene_and_left_comes_back(wirework):
    game = wirework.game()
    for action, scene in (("back", "camp"), ("next", "nave")):
        game.input.tap(action)
        game.advance(0.1)
        assert game.level == f"scenes/{scene}.scene.toml"


def test_each_of_a_thousand_lanterns_has_a_light_just_above_it(wirework):
    game = wirework.game()
    game.load_level("scenes/lake.scene.toml")
    game.advance(0.1)
    view = game.view()
    lanterns = view.models["assets/lantern.glb"][:, :3, 3]
    lights = np.array([pose[:3, 3] for _, pose in view.lights])
    assert len(lanterns) == 1000
    assert np.linalg.norm(lanterns[:, None] - lights, axis=2).min(axis=1).max() < 0.35
