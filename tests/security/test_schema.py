"""The API against its own schema. FUZZ_EXAMPLES=300 makes a longer run."""

import os

import pytest
from django.core.management import call_command
from django.test import Client

from tests.security.belongings import undone

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "5"))
AWKWARD = ["%00", "%ED%A0%80", "%FF", "9" * 30, "9" * 5000, "-1", "%D9%A3" * 6, "%0D%0A"]


@pytest.fixture
def schema(client, db):
    return client.get("/api/v1/schema").json()


def test_the_schema_is_valid_and_tells_of_tokens_and_refusals(schema, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    assert schema["components"]["securitySchemes"]["bearerAuth"] == {"type": "http", "scheme": "bearer"}
    me = schema["paths"]["/api/v1/me"]["get"]
    assert {"bearerAuth": []} in me["security"]
    assert me["responses"]["4XX"]["content"]["application/json"]["schema"]["$ref"].endswith("/Refusal")


@pytest.mark.long
def test_schemathesis_finds_no_server_error(schema, owned):
    import hypothesis  # here, for the two take a second to load
    import schemathesis
    from hypothesis import strategies

    for found in schemathesis.openapi.from_dict(schema).get_all_operations():
        modes = [found.ok().as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @hypothesis.settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            phases=[hypothesis.Phase.generate],
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(case=strategies.one_of(modes), real_address=strategies.booleans())
        def holds(case, real_address):
            if real_address:
                case.path_parameters = {name: owned.parameters[name] for name in case.path_parameters}
            send(case, owned.token)

        holds()


def send(case, token):
    import requests

    asked = case.as_transport_kwargs(base_url="http://testserver")
    request = requests.Request(**asked | {"cookies": None}).prepare()
    client = Client(headers={"Authorization": f"Bearer {token}"})
    with undone():
        reply = client.generic(request.method, request.path_url, request.body or b"", "application/json")
    assert reply.status_code < 500


def test_no_awkward_parameter_is_a_server_error(schema, owned, api_for):
    api = api_for(owned.player)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            for parameter in operation.get("parameters", []):
                for value in AWKWARD:
                    address = path.format(**owned.parameters | {parameter["name"]: value})
                    query = f"?{parameter['name']}={value}" if parameter["in"] == "query" else ""
                    with undone():
                        assert api.generic(method.upper(), address + query).status_code < 500
