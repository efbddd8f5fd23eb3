from tests.server.conftest import Running, write_client


def test_a_decoder_only_model_serves_under_a_profile(pytestconfig, tmp_path, toy_llm):
    write_client(tmp_path, toy_llm)
    server = Running(pytestconfig.rootpath, tmp_path, "--profile", "beta.yaml")
    try:
        assert server.translate("I see the dog.", source_lang="EN") == "Ich sehe den Köter."
    finally:
        server.stop()
