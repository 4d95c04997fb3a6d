from app.files import timestamped_path


def test_fresh_names_never_collide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(3):
        timestamped_path(".png").touch(exist_ok=False)
    assert len(list(tmp_path.glob("swinglab-????????-??????*.png"))) == 3
