"""`swinglab scenes`."""


def scenes() -> None:
    """List the preset scenes.

    Any command that takes a SCENE takes these names, as in `swinglab play thousand`.
    """
    import tomllib

    from app.scene.presets import presets

    known = presets()
    width = max(map(len, known))
    for name, path in known.items():
        print(f"{name:{width}}  {tomllib.loads(path.read_text('utf-8'))['description']}")
