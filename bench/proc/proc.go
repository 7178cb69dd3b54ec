// Package proc runs the programs that the benchmark and the drill start.
package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const stopTimeout = time.Minute

// Command prepares a program that is asked to stop when ctx ends.
// It has its own process group, so that Ctrl-C stops programs in our order.
func Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopTimeout
	return cmd
}

// Output runs a program to its end. An error quotes what it wrote.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, tail(out))
	}
	return string(out), nil
}

func tail(out []byte) []byte {
	return out[max(0, len(out)-2000):]
}

// Process is a program that runs until it is stopped.
type Process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start sends the program's output to the file log.
func Start(cmd *exec.Cmd, log string) (*Process, error) {
	file, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, log: log, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Await returns once the program has written text. It stops a program that does not.
func (p *Process) Await(ctx context.Context, text string) error {
	err := Poll(ctx, 15*time.Minute, func() (bool, error) {
		out, err := os.ReadFile(p.log)
		if p.Exited() {
			return false, fmt.Errorf("it exited:\n%s", tail(out))
		}
		return strings.Contains(string(out), text), err
	})
	if err != nil {
		p.Stop()
		return fmt.Errorf("start %s: %w", p.cmd, err)
	}
	return nil
}

// Stop ends the program and waits for it.
func (p *Process) Stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		p.Kill()
	}
}

// Kill ends the program with no warning, and waits for it.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// Poll waits until done says so, for at most limit.
func Poll(ctx context.Context, limit time.Duration, done func() (bool, error)) error {
	timeout := time.After(limit)
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return fmt.Errorf("not done after %s", limit)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Resident is the memory that the processes hold together, in bytes.
func Resident(ctx context.Context, pids ...int) (int64, error) {
	var total int64
	for _, pid := range pids {
		out, err := Output(Command(ctx, nil, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)))
		if err != nil {
			return 0, err
		}
		kib, err := strconv.ParseInt(strings.TrimSpace(out), 10, 64)
		if err != nil {
			return 0, err
		}
		total += kib << 10
	}
	return total, nil
}
