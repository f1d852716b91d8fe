from skilldash.views import (
    agents,
    asking,
    batches,
    corrections,
    demo,
    forgetting,
    freshness,
    guards,
    history,
    hooks,
    inbox,
    library,
    patterns,
    projects,
    proposals,
    sessions,
    settings,
    usage,
)

urlpatterns = [
    *inbox.urlpatterns,
    *batches.urlpatterns,
    *proposals.urlpatterns,
    *asking.urlpatterns,
    *history.urlpatterns,
    *patterns.urlpatterns,
    *freshness.urlpatterns,
    *usage.urlpatterns,
    *sessions.urlpatterns,
    *demo.urlpatterns,
    *settings.urlpatterns,
    *hooks.urlpatterns,
    *projects.urlpatterns,
    *forgetting.urlpatterns,
    *corrections.urlpatterns,
    *guards.urlpatterns,
    *library.urlpatterns,
    *agents.urlpatterns,
]

handler400 = "skilldash.web.errors.bad_request"
handler404 = "skilldash.web.errors.not_found"
handler500 = "skilldash.web.errors.server_error"
