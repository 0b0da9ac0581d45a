"""The functions' faster forms are all in use, so the tests that hold them to the views reach them."""

from pathlib import Path

from sqlrec.compiler import library
from tests.serving.calls import is_of_functions, shop_in


def test_each_form_serves_next_or_blend_on_one_of_the_engines(rec):
    shop_in(rec, of_ratings=True)
    scripts = ""
    for method in ("next", "blend"):
        rec.fit(method)
        for engine in ("duckdb", "postgres"):
            rec.export("model.sql", engine=engine)
            scripts += Path("model.sql").read_text()
    forms = [file for file in library().files.values() if file.form_of and is_of_functions(file)]
    unquoted = scripts.replace("''", "'")
    assert len(forms) > 5 and not [
        form.name for form in forms if form.comment.replace("''", "'") not in unquoted
    ]
