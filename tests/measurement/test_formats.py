"""The same numbers, saved in many ways, give the same measurement or a clear message."""

import io
import re
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from app.measurement import delimited, files, sheet
from app.measurement.loading import load_measurement
from app.scene.errors import SceneError
from app.scene.storage import load_scene
from app.scene.text.table_files import is_table
from tests.measurement.saved import DEGREES, TABLE, Q, T, assert_is_swing, read, text_of

PLAIN = text_of(TABLE)
LINES = PLAIN.splitlines()
DIALECTS = [(",", "."), ("\t", "."), (";", "."), ("\t", ","), (";", ","), (" ", "."), ("  ", ","), ("|", ".")]


def with_line(number, line):
    return "\n".join([*LINES[: number - 1], line, *LINES[number:]])


def saved_by_numpy(table=TABLE, **options):
    stream = io.StringIO()
    np.savetxt(stream, table, **options)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(("separator", "decimal"), DIALECTS)
@pytest.mark.parametrize("title", ["", "Angle and time, Tuesday; 3 runs\nfps{0}60\n\n2024\n0{0}1{0}2\n"])
def test_any_separator_and_decimal_mark(tmp_path, separator, decimal, title):
    top = title.format(separator) + separator.join(['"Time (s)"', '"Angle 1 (rad)"', '"Angle 2 (rad)"'])
    loaded = read(tmp_path, text_of(TABLE, top, separator, decimal, "{:.9E}", end=separator))
    assert_is_swing(loaded)
    assert loaded.warnings == ()
    assert ("decimal commas" in loaded.summary) == (decimal == ",")


INDEXED = np.column_stack([np.arange(len(T)), TABLE])
START = datetime(2024, 5, 1, 14, 59, 58)
SAME = {
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "blank lines": PLAIN.replace("\n", "\r\r\n"),
    "byte order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows-1252": text_of(DEGREES, "Zeit (s),Winkel 1 (°),Winkel 2 (°)").encode("cp1252"),
    "minus signs": PLAIN.replace("-", "−"),
    "quoted decimal commas": text_of(TABLE, decimal=",", form='"{:.8f}"'),
    "padded": text_of(TABLE, " t , q1 , q2 ", " , ", form="{:14.8f}"),
    "row of units": text_of(DEGREES * [1000, 1, 1], "time,angle 1,angle 2\n[ms],[deg],[deg]"),
    "units in names": text_of(DEGREES * [1000, 1, 1], "time_ms,theta1_deg,theta2_deg"),
    "units after slashes": text_of(DEGREES, "t / s,θ₁ / °,θ₂ / °"),
    "German": text_of(DEGREES, "Zeit in s;Winkel oben in Grad;Winkel unten in Grad", ";", ","),
    "French": text_of(DEGREES, "Temps (s);Angle 1 (degrés);Angle 2 (degrés)", ";", ","),
    "Spanish": text_of(DEGREES, "Tiempo (s);Ángulo 1 (grados);Ángulo 2 (grados)", ";", ","),
    "Japanese": text_of(DEGREES * [1000, 1, 1], "時間（ミリ秒）,角度１（度）,角度２（度）"),
    "Shift JIS": text_of(DEGREES * [1000, 1, 1], "時間（ミリ秒）,角度１（度）,角度２（度）").encode("cp932"),
    "Shift JIS with Greek": text_of(DEGREES, "t [s],θ1 [°],θ2 [°]").encode("cp932"),
    "Windows-1252 with quotes": text_of(DEGREES, "“Müller” l’essai\nt,q1 (°),q2 (°)").encode("cp1252"),
    "other order": text_of(TABLE[:, ::-1], "theta2,theta1,t"),
    "savetxt": saved_by_numpy(header="My pendulum\nt theta1 theta2"),
    "savetxt with units": saved_by_numpy(DEGREES, header="time (s)  angle 1 (deg)  angle 2 (deg)"),
    "savetxt with other separators": saved_by_numpy(header="t, q1, q2", delimiter="\t", footer="end 1 2"),
    "pandas": text_of(INDEXED, ",t,q1,q2", form="{:.10g}"),
    "Logger Pro": text_of(TABLE, '"Latest: Time (s)","Latest: Angle (rad)","Latest: Angle 2 (rad)"'),
    "Logger Pro text": text_of(
        TABLE, "Vernier Format 2\nswing.cmbl\nLatest\nTime\tAngle 1\tAngle 2\nt\tA\tA2\ns\trad\trad\n", "\t"
    ),
    "margin": text_of(np.column_stack([T * np.nan, TABLE]), ",My swing,,\n,,,\n,t,q1,q2"),
    "remarks": "t,q1,q2,note\n" + "".join(f'{line},"fine, take 2"\n' for line in LINES[1:]),
    "averages": PLAIN + ",,\nMean,0.1,0.2\n",
    "cut short": PLAIN + "5.1,0.3",
    "repeated headings": with_line(100, f"t,q1,q2\n{LINES[99]}"),
    "repeated rows": with_line(100, f"{LINES[99]}\n{LINES[99]}"),
    "backwards": text_of(TABLE[::-1]),
    "shuffled": text_of(np.random.default_rng(0).permutation(TABLE)),
    "seconds since 1970": text_of(TABLE + np.array([1.7e9, 0, 0])),
    "dates": "when,q1,q2\n" + "".join(f"{START + timedelta(seconds=t)},{a},{b}\n" for t, a, b in TABLE),
    "workbook": workbook(About=[["By", "me"]], Data=[["Swing"], [], ["t", "q1", "q2"], *TABLE.tolist()]),
    "phyphox's zip": zipped({"Raw Data.csv": PLAIN, "meta/device.csv": "property,value"}),
}  # fmt: skip


@pytest.mark.parametrize("name", SAME)
def test_the_same_swing(tmp_path, name):
    assert_is_swing(read(tmp_path, SAME[name]))
    assert is_table(tmp_path / "table.csv")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
@pytest.mark.parametrize("top", ["t,θ1,θ2", "t,角度1,角度2", "時刻,上の角度,下の角度", "t,q1(度),q2(度)"])
def test_japanese_headings_keep_their_letters(tmp_path, top, encoding):
    loaded = read(tmp_path, text_of(DEGREES, top).encode(encoding))
    assert top.split(",")[-1] in loaded.summary
    assert loaded.warnings == ()


def test_an_old_workbook():
    loaded = load_measurement(Path(__file__).with_name("old-workbook.xls"), load_scene("classic"))
    rows = np.arange(8)
    q = np.column_stack([0.1 * rows, -0.2 * rows])
    q[3, 1] = np.nan  # the cell holds #DIV/0!
    assert_is_swing(loaded, q, rows / 100)


def test_a_formula_is_not_evaluated(tmp_path):
    rows = [["t", "q1", "q2"], *TABLE.tolist()]
    rows[10][1] = "=1+1"
    assert np.isnan(read(tmp_path, workbook(Data=rows)).measurement.q[9, 0])


@pytest.mark.parametrize("gap", ["", "NaN", "#N/A", "-", "-999", "9999.0"])
def test_a_gap_stays_a_gap(tmp_path, gap):
    loaded = read(tmp_path, with_line(12, f"{T[10]},{gap},{Q[10, 1]}"))
    q = Q.copy()
    q[10, 0] = np.nan
    assert_is_swing(loaded, q)
    assert "gap: 1." in loaded.summary


def test_999_among_values_near_it_is_no_gap(tmp_path):
    q = np.column_stack([np.arange(len(T)) + 900, T])
    assert_is_swing(read(tmp_path, text_of(np.column_stack([T, q])), "data.unit=deg"), np.radians(q))


def test_the_first_of_several_runs_is_read_and_the_warning_gives_the_next(tmp_path):
    names = ["Time (s)", '"Angle, Ch 1+2 (rad)', '"Angle, Ch 3+4 (rad)']
    top = ",".join(f"{name} Run #{run}" + '"' * ('"' in name) for run in (1, 2) for name in names)
    table = np.column_stack([TABLE, T, -Q])
    table[200:, :3] = np.nan
    content = text_of(table, top).encode("utf-8-sig")
    loaded = read(tmp_path, content)
    assert_is_swing(loaded, Q[:200], T[:200])
    assert "2 runs" in loaded.warnings[-1]
    assert_is_swing(read(tmp_path, content, loaded.warnings[-1].split('"')[-2]), -Q)


def test_times_from_frames_and_from_counts(tmp_path):
    frames = np.column_stack([np.arange(len(T)), Q])
    assert_is_swing(read(tmp_path, text_of(Q, "q1,q2"), "data.fps=60"))
    assert_is_swing(read(tmp_path, with_line(9, f"  \n{LINES[8]}"), "data.columns=-,q1,q2", "data.fps=60"))
    assert_is_swing(read(tmp_path, text_of(frames[::2], "Frame,q1,q2"), "data.fps=60"), Q[::2], T[::2])
    assert_is_swing(read(tmp_path, text_of(TABLE * [1000, 1, 1]), "data.fps=1000"))
    assert_is_swing(read(tmp_path, text_of(frames, ",0,1"), "data.columns=-,q1,q2", "data.fps=60"))
    assert "data.fps is not" in read(tmp_path, PLAIN, "data.fps=240").warnings[0]


REFUSED = {
    "empty": ("", "fewer than 5 rows"),
    "no headings": (text_of(TABLE, ""), '--set "data.columns=t,q1,q2"'),
    "unknown headings": (text_of(TABLE, "t,a,b"), '--set "data.columns=t,q1,q2"'),
    "no time": (text_of(Q, "q1,q2"), "data.fps=60"),
    "ms with no unit": (text_of(TABLE * [1000, 1, 1]), "data.fps=1000"),
    "unknown unit": (text_of(TABLE, "t,q1 (counts),q2 (counts)"), "cannot be converted"),
    "one angle": (text_of(TABLE[:, :2], "t,angle"), "Measure every link"),
    "rates": (text_of(TABLE, "Time (s),Gyroscope x (rad/s),Gyroscope y (rad/s)"), "rates"),
    "a word": (with_line(3, "0.0166,O.5,1"), "row 3, column 2: `O.5` is not a number"),
    "a word for a time": (with_line(200, "soon,0.5,1"), "row 200, column 1"),
    "units in cells": (re.sub(r"(?m)^([\d.]+),", r"\1 s,", PLAIN), "`0.00000000 s` is not a number"),
    "thousands in times": (PLAIN + '"1,000",0,0\n' * 9, "row 303, column 1"),
    "Korean code page": (text_of(TABLE, "시간,각도1,각도2").encode("cp949"), "save it as UTF-8"),
    "Tracker's directions": (text_of(DEGREES, "t,θ_{r},θr"), "Export x and y"),
    "numbered rows": (text_of(INDEXED, ",0,1,2"), '--set "data.columns=-,t,q1,q2"'),
    "numbered frames": (text_of(INDEXED[:, [0, 2, 3]], ""), '--set "data.columns=frame,q1,q2"'),
    "four unknown columns": (text_of(np.column_stack([TABLE, Q]), ""), '"data.columns=t,q1,q2" for angles'),
    "infinity": (with_line(50, "0.8,inf,1"), "row 50, column 2"),
    "two marks": (text_of(TABLE, "t;q1;q2", ";", ",") + "5,1;1.234;0,5\n", "decimal comma"),
    "commas for both": (text_of(TABLE, decimal=","), "has 3 headings, but the rows below have 6"),
    "an extra cell": (PLAIN + "5.1,0,5,0.3\n", "row 303: This row has more numbers"),
    "thousands": ("x;y\n" + "977;1.201\n" * 9, "thousands"),
    "a gap between spaces": (with_line(50, "0.8,1").replace(",", " "), "row 50"),
    "two runs": (PLAIN + text_of(TABLE * [1, -1, -1], ""), "row 303: The time starts again"),
    "two runs at other times": (PLAIN + text_of(TABLE + 0.001, ""), "row 303: The time starts again"),
    "rounded times": (text_of(np.column_stack([T.round(1), Q])), "more digits"),
    "other times": (text_of(np.column_stack([TABLE[:, :2], T + 1, Q[:, 1]]), "t,q1,t,q2"), "differ"),
    "video": (b"\0\0\0\x18ftypmp42" + bytes(99), "is a video"),
    "picture": (b"\x89PNG" + bytes(99), "is a picture"),
    "scene": ('title = "A"\n[start]\nq = [1, 2]\n', "is a scene"),
    "Tracker's own file": ('<?xml version="1.0"?>', "export the data"),
    "bytes": (bytes(range(1, 256)) + bytes(99), "not a text file"),
    "damaged workbook": (SAME["workbook"][:999], "cannot be read as a workbook"),
    "empty workbook": (zipped({"xl/workbook.xml": "<"}), "cannot be read as a workbook"),
    "wide": (text_of(np.ones((6, 501)), ""), "500 columns"),
    "one line": ("1," * 60_000, "Give each sample a row"),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(SceneError) as caught:
        read(tmp_path, content)
    assert cause in str(caught.value)
    assert "table.csv" in str(caught.value)


@pytest.mark.parametrize(
    ("module", "limit", "name", "what"),
    [
        (files, "LARGEST_TABLE", "CRLF", "bytes"),
        (files, "LARGEST_WORKBOOK", "workbook", "unpacked bytes"),
        (delimited, "MOST_TABLE_ROWS", "CRLF", "rows"),
        (sheet, "MOST_TABLE_ROWS", "workbook", "rows"),
        (sheet, "MOST_CELLS", "CRLF", "cells"),
    ],
)
def test_the_limits(tmp_path, monkeypatch, module, limit, name, what):
    monkeypatch.setattr(module, limit, 200)
    with pytest.raises(SceneError, match=f"more than the 200 {what}"):
        read(tmp_path, SAME[name])


def test_a_long_table_is_read_across_its_pieces(tmp_path):
    t = np.arange(6000) / 1000
    q = np.column_stack([np.sin(t), np.cos(t)])
    content = text_of(np.column_stack([t, q])).replace("\n", "\r\n")
    assert_is_swing(read(tmp_path, content, "data.zero=down", "data.relative=false", "data.unit=rad"), q, t)


@pytest.mark.parametrize("name", ["CRLF", "UTF-16", "savetxt", "workbook", "Japanese"])
def test_a_table_given_as_a_scene_says_what_to_do(tmp_path, name):
    content = SAME[name]
    path = tmp_path / "mine.txt"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    assert is_table(path)
    with pytest.raises(SceneError, match=r"--data.*swinglab fit"):
        load_scene(path)


def test_a_scene_with_many_numbers_is_no_table(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("[ensemble]\noffsets = [\n" + "0.1, 0.2,\n" * 50 + "]\n")
    assert not is_table(path)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, cause in [(tmp_path / "none.csv", "no such file"), (tmp_path, "cannot be read")]:
        with pytest.raises(SceneError, match=cause):
            load_measurement(path, load_scene("classic"))
