"""`swinglab scenes`."""


def scenes() -> None:
    """List the preset scenes.

    Any command that takes a SCENE takes these names, as in `swinglab play thousand`.
    """
    from app.scene.presets import labels

    known = labels()
    width = max(len(each.name) for each in known)
    for each in known:
        print(f"{each.name:{width}}  {each.description}")
