import pytest

from benchmarks.demo_checks import city_shares
from pipeline.project.scaffold import create_project
from tests.projects import Project


@pytest.mark.slow
def test_at_full_size_only_bilateral_systems_know_the_users_city_and_forcing_moves_it(tmp_path):
    create_project(tmp_path)
    project = Project(tmp_path)
    project.run("bipersona", "use", "demo", "--systems", "bipersona,bpdg_alpha,bpdg_beta,mle")
    project.repro("select")
    shares = city_shares(project / "data/demo")
    assert shares["bpdg"]["needed"] > 50
    assert shares["bpdg"]["right_where_needed"] >= 0.8
    assert shares["bipersona"]["right_where_needed"] >= 0.8
    assert shares["mle"]["right_where_needed"] < 0.15
    alpha, beta = shares["bpdg_alpha"], shares["bpdg_beta"]
    assert alpha["names_users"] > 3 * beta["names_users"]
    assert beta["names_robots"] > 3 * alpha["names_robots"]
