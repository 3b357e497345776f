from tests.console.conftest import boss, in_role  # noqa: F401 (fixtures)
from tests.table_page.conftest import sit_at  # noqa: F401
from tests.tables.conftest import four  # noqa: F401
