"""`report`: one self-contained HTML page on a model."""

from sqlrec.report import activity, campaigns, data, fit, fits, quality, ranking, users
from sqlrec.report.markup import page, paragraph
from sqlrec.schema.fits import StoredModel


def page_for(model: StoredModel) -> str:
    record, method = model.record, model.method
    of_events = [activity.section, ranking.quality, ranking.signals] if method.reads_events else []
    of_ratings = [data.section, fit.section, quality.section] if method.predicts else []
    return page(
        f"The recommender in {model.engine.schema}",
        paragraph(
            f"{method.written()}, fitted on {record['fitted_at']:%Y-%m-%d at %H:%M} UTC "
            f"by sqlrec {record['sqlrec_version']}."
        ),
        *(
            section(model)
            for section in (campaigns.section, *of_events, *of_ratings, fits.section, users.section)
        ),
    )
