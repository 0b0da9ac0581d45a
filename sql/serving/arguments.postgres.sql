-- PostgreSQL's spellings of `arguments`. Where the function is created, that name gives way to an id of the schema's type.
create macro nobody() as sqlrec_nobody;
