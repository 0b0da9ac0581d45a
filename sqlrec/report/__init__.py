"""`report`: one self-contained HTML page on a model."""

from sqlrec.report import data, fit, quality, users
from sqlrec.report.markup import page, paragraph
from sqlrec.storage.models import StoredModel


def page_for(model: StoredModel) -> str:
    record = model.record
    return page(
        f"The recommender in {model.engine.schema}",
        paragraph(
            f"{model.method.written()}, fitted on {record['fitted_at']:%Y-%m-%d at %H:%M} UTC "
            f"by sqlrec {record['sqlrec_version']}."
        ),
        *(part.section(model) for part in (data, fit, quality, users)),
    )
