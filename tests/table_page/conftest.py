import pytest

from tests.table_page.puppet import Puppet


@pytest.fixture
def sit_at(site, phone):
    """`sit_at(party)` opens the page on that table. `before(page)` runs first."""

    def open_page(party, before=None, **options):
        guest = site.guest()
        page = phone(guest, **{"reduced_motion": "reduce"} | options)
        if before:
            before(page)
        return Puppet(page, guest, party)

    return open_page
