//go:build e2e

package e2e

import (
	"testing"

	"eventsmith.dev/eventsmith/dashboard/pagetest"
)

func TestTheDashboardShowsEveryPageOnlyWithItsToken(t *testing.T) {
	r := afterDemo(t)
	pagetest.Check(t, "http://"+r.forward(t, "eventsmith-dashboard", "80"), r.secret(t, "eventsmith-dashboard", "token"), "demo")
}

func TestTheCLIOpensTheDashboardWithTheUsersRoleAlone(t *testing.T) {
	user := afterDemo(t).as(t, "viewer", "--role=eventsmith-user")
	pagetest.Check(t, "http://"+user.listen(t, "eventsmith", "dashboard"), "", "demo")
}
