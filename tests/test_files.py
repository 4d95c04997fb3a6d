from app.files import fresh_name


def test_fresh_names_never_collide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(3):
        fresh_name(".png").touch(exist_ok=False)
    assert len(list(tmp_path.glob("swinglab-????????-??????*.png"))) == 3
