//go:build cgo && linux

package chaos_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/settings"
)

const (
	// A step is killed at most so often in one experiment; further kills get further experiments.
	mostKillsOfATraining = 5
	// The runner forgives a step two crashes, so a third kill is the runner's own.
	forgiven = 2
	// MinIO goes down once in so many kills.
	killsPerOutage = 10
)

func TestKilledRunsEndAsUndisturbedOnesDo(t *testing.T) {
	t.Parallel()
	each := min(max(1, *kills/10), mostKillsOfATraining)
	want := undisturbed(t, experiment(t, syntheticData, "", 2+each, "1h"))
	m := &monkey{
		t: t, random: rand.New(rand.NewPCG(*seed, 0)), file: experiment(t, syntheticData, "", 2+each, "1ms"), each: each,
		minio: servertest.ServeMinIO(t), nats: servertest.NewNATS(t),
	}
	resumed := map[string]int{}
	for round := 1; m.killed < *kills; round++ {
		before := m.killed
		out := m.disturb(fmt.Sprintf("%s/%d", m.minio.Location, round))
		if m.killed == before || m.outages == 0 {
			t.Fatal("the logs gave no moment for a kill or for an outage")
		}
		files := wantSameResults(t, out, want())
		counts := resumes(t, out)
		for name, n := range counts {
			resumed[name] += n
		}
		t.Logf("experiment %d: %d files compared; %d kills so far; resumes: %v", round, files, m.killed, counts)
	}
	for _, kind := range settings.DefaultKinds {
		if resumed[kind.Name] == 0 {
			t.Errorf("%s never resumed from a checkpoint", kind.Name)
		}
	}
	t.Logf("%d kills, %d of them of the runner; MinIO was down %d times and NATS %d", m.killed, m.runnersKilled, m.outages, m.natsStops+1)
}

// monkey disturbs runs. Its moments are counted in lines of a step's log, plus a delay, so that they
// fall in every phase of a step on a machine of any speed.
type monkey struct {
	t      *testing.T
	random *rand.Rand
	file   string
	// each is how often a training is killed.
	each   int
	minio  *servertest.MinIOServer
	nats   *servertest.NATS
	natsUp bool

	killed, runnersKilled, outages, natsStops int
}

// moment says when to kill a step that has just started, and how.
type moment struct {
	// It comes after so many more lines that hold the words.
	lines     int
	words     string
	delay     time.Duration
	andRunner bool
}

// draw gives the moment of a step's next kill, if it is to have another.
func (m *monkey) draw(step string, killedBefore int) (moment, bool) {
	at := moment{delay: time.Duration(m.random.Int64N(int64(100 * time.Millisecond))), andRunner: m.random.IntN(4) == 0}
	switch training := plan.IsTraining(step); {
	case m.killed == *kills || killedBefore == m.each || !training && killedBefore == 1:
		return at, false
	case !training:
		at.delay /= 10 // these steps are short
	case killedBefore == 0: // so that every model resumes
		at.lines, at.words, at.delay = 1, savedLine, at.delay/10
	default:
		at.lines = m.random.IntN(5)
	}
	return at, true
}

// disturb runs the experiment on a new store until it ends by itself, and gives its folder.
func (m *monkey) disturb(store string) string {
	out := m.t.TempDir()
	lines, killed := follow(out), map[string]int{}
	env := append(m.minio.Environment(), "EVENTSMITH_NATS_URL="+m.nats.URL) // which is down at first
	for {
		r := start(m.t, env, binary, "run", m.file, "--out", out, "--store", store)
		if !m.stalk(r, lines, killed) {
			r.end(m.t, true)
			return out
		}
		lines.skip()
	}
}

// stalk kills a runner's steps, and reports whether it killed the runner too.
func (m *monkey) stalk(r *runner, lines *logs, killed map[string]int) bool {
	var (
		crashes = map[string]int{}
		at      moment
		pid     int
		armed   bool
	)
	for {
		l, more := lines.next(m.t, r)
		switch {
		case !more:
			return false
		case l.pid() != 0:
			pid = l.pid()
			at, armed = m.draw(l.step, killed[l.step])
		case strings.Contains(l.text, "ERROR"): // the runner would try again, and so hide it
			m.t.Errorf("%s failed by itself: %s", l.step, l.text)
		case strings.Contains(l.text, " epoch=") && killed[l.step] > 0 && m.killed > m.outages*killsPerOutage:
			m.stopMinIO()
		case strings.Contains(l.text, at.words):
			at.lines--
		}
		if !armed || at.lines > 0 {
			continue
		}
		armed = false
		time.Sleep(at.delay)
		whole := at.andRunner || crashes[l.step] == forgiven
		if whole {
			if r.kill(); r.cmd.ProcessState.Exited() { // by itself; else its step dies with it
				return false
			}
			m.runnersKilled++
		} else if !r.killChild(pid) {
			continue
		}
		killed[l.step]++
		crashes[l.step]++
		m.killed++
		m.toggleNATS()
		if whole {
			return true
		}
	}
}

// stopMinIO kills the server, and returns once it is back.
func (m *monkey) stopMinIO() {
	// minio-go's own retries cover about four seconds, so in the long form some outages outlast them.
	down := time.Duration(m.random.Int64N(int64(time.Duration(m.each) * 2 * time.Second)))
	if m.outages == 0 {
		down = cmp.Or(*outage, down)
	}
	m.outages++
	m.minio.Stop()
	time.Sleep(down)
	m.minio.Start()
}

func (m *monkey) toggleNATS() {
	if m.killed%3 != 0 {
		return
	}
	if m.natsUp = !m.natsUp; m.natsUp {
		m.nats.Start()
		return
	}
	m.nats.Stop()
	m.natsStops++
}
