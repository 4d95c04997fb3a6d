"""`swinglab scenes`."""


def scenes() -> None:
    """List the preset scenes.

    Any command that takes a SCENE takes these names, as in `swinglab play thousand`.
    """
    from app.scene.presets import labels

    presets = labels()
    width = max(len(preset.name) for preset in presets)
    for preset in presets:
        print(f"{preset.name:{width}}  {preset.description}")
