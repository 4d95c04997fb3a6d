"""`swinglab scenes`."""

from swinglab_language import tr_in


def scenes() -> None:
    """List the preset scenes.

    You can give any of these names to a command that needs a SCENE, as in `swinglab play thousand`.
    """
    from app.scene.presets import labels

    presets = labels()
    width = max(len(preset.name) for preset in presets)
    for preset in presets:
        print(f"{preset.name:{width}} ", tr_in("scene", preset.description))
