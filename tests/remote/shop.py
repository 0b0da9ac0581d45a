"""A shop's own database, reached through SQLAlchemy."""

import sqlalchemy as sa

from tests.helpers import frame_of, random_matrix

RATINGS = [
    {"customer": int(user[1:]), "sku": f"0{item[1:]}", "stars": stars}
    for user, item, stars in frame_of(random_matrix(1, users=30, items=20)).to_numpy()
]
COLUMNS = {"user": "customer", "item": "sku", "rating": "stars"}


class Shop:
    def __init__(self, url):
        self.url, self.database = url, sa.create_engine(url, poolclass=sa.NullPool)

    def run(self, *statements):
        with self.database.begin() as connection:
            results = [
                connection.execute(sa.text(each) if isinstance(each, str) else each) for each in statements
            ]
            return list(map(tuple, results[-1])) if results[-1].returns_rows else None

    def add(self, name, rows, /, **types):
        table = sa.Table(name, sa.MetaData(), *(sa.Column(column, kind) for column, kind in types.items()))
        with self.database.begin() as connection:
            table.create(connection)
            connection.execute(table.insert(), rows)
        return table

    def add_reviews(self, rows=RATINGS):
        self.add("reviews", rows, customer=sa.SmallInteger, sku=sa.String(9), stars=sa.Numeric(3, 1))

    def tables(self):
        return sorted(sa.inspect(self.database).get_table_names())

    def types(self, table):
        return {each["name"]: repr(each["type"]) for each in sa.inspect(self.database).get_columns(table)}
