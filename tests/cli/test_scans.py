from PIL import Image

from harness.files import picture_file, printed
from harness.support import KEY


def test_a_folders_scans_are_read_with_progress_and_one_that_fails_is_named(command, url, monkeypatch, tmp_path):
    (tmp_path / "sign.png").write_bytes(picture_file(printed("The bridge is shut.")))
    (tmp_path / "blank.jpg").write_bytes(picture_file(Image.new("L", (9, 9)), "JPEG"))
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    run = command("summarize", tmp_path, "--server", url)
    assert "The bridge is shut." in run.stdout
    assert any(line.startswith("OCR ") and "100%" in line for line in run.stderr.splitlines())
    assert "sign.png: OCR read page 1." in run.stderr
    assert "'blank.jpg' has no text" in run.stderr
    assert run.returncode == 1
