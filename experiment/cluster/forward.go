package cluster

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
)

// Dial makes a connection, as http.Transport.DialContext does.
type Dial = func(ctx context.Context, network, address string) (net.Conn, error)

type service struct {
	namespace, name string
	port            int
}

// Dialer connects to a port of one of the release's Services, whatever address it is asked for. No
// local port is opened.
//
// Each connection has a tunnel of its own, to a pod that is ready at that moment. Streams that share a
// tunnel block each other, and all end with it, which is how `kubectl port-forward` loses big uploads.
func (r *Release) Dialer(name string, port int) Dial {
	return r.dialer(service{namespace: r.Namespace, name: name, port: port})
}

func (r *Release) dialer(s service) Dial {
	return func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := r.connect(ctx, s)
		if err != nil {
			return nil, &net.OpError{Op: "dial", Net: "port-forward to " + s.name, Err: err}
		}
		return conn, nil
	}
}

func (r *Release) connect(ctx context.Context, s service) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	pod, port, err := r.backend(ctx, s)
	if err != nil {
		return nil, err
	}
	// client-go's dialers take no context, and wait for good on a server that says nothing.
	var conn net.Conn
	done := make(chan error)
	go func() {
		opened, err := r.forward(s.namespace, pod, port)
		conn = opened
		select {
		case done <- err:
		case <-ctx.Done():
			if err == nil {
				opened.Close()
			}
		}
	}()
	select {
	case err := <-done:
		return conn, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *Release) forward(namespace, pod string, port int) (net.Conn, error) {
	tunnel, err := r.tunnel(namespace, pod)
	if err != nil {
		return nil, advise(err)
	}
	data, err := openStream(tunnel, port)
	if err != nil {
		tunnel.Close()
		return nil, err
	}
	// The pipe adds deadlines, which a stream lacks.
	ours, theirs := net.Pipe()
	open, end := context.WithCancel(r.open)
	context.AfterFunc(open, func() {
		ours.Close()
		tunnel.Close()
	})
	go relay(ours, data, end)
	go relay(data, ours, end)
	return theirs, nil
}

// relay copies until either side ends. The user of the connection sees any failure as its end.
func relay(to io.Writer, from io.Reader, end func()) {
	defer end()
	_, _ = io.Copy(to, from)
}

// backend finds a ready pod of a Service, and the port there.
func (r *Release) backend(ctx context.Context, s service) (string, int, error) {
	found, err := get[corev1.Service](ctx, r.core("services", s.namespace), s.name)
	if err != nil {
		return "", 0, err
	}
	at := slices.IndexFunc(found.Spec.Ports, func(p corev1.ServicePort) bool { return int(p.Port) == s.port })
	if at < 0 || len(found.Spec.Selector) == 0 {
		return "", 0, fmt.Errorf("the Service has no pods behind port %d", s.port)
	}
	selector := labels.FormatLabels(found.Spec.Selector)
	pods, err := typed[corev1.PodList](r.core("pods", s.namespace).List(ctx, metav1.ListOptions{LabelSelector: selector}))
	if err != nil {
		return "", 0, err
	}
	for _, pod := range pods.Items {
		if port := portOf(pod, found.Spec.Ports[at].TargetPort); ready(pod) && port != 0 {
			return pod.Name, port, nil
		}
	}
	return "", 0, fmt.Errorf("none of its pods is ready; see kubectl get pods -n %s -l %s", s.namespace, selector)
}

func ready(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func portOf(pod corev1.Pod, target intstr.IntOrString) int {
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			if target.Type == intstr.String && port.Name == target.StrVal {
				return int(port.ContainerPort)
			}
		}
	}
	return int(target.IntVal)
}

// tunnel goes by WebSocket, which proxies let through, and else by SPDY, as kubectl does.
func (r *Release) tunnel(namespace, pod string) (httpstream.Connection, error) {
	server, _, err := rest.DefaultServerUrlFor(r.rest)
	if err != nil {
		return nil, err
	}
	address := server.JoinPath("/api/v1/namespaces", namespace, "pods", pod, "portforward")
	websocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(address, r.rest)
	if err != nil {
		return nil, err
	}
	transport, upgrader, err := spdy.RoundTripperFor(r.rest)
	if err != nil {
		return nil, err
	}
	plain := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: transport}, http.MethodPost, address)
	tunnel, _, err := portforward.NewFallbackDialerForStreaming(websocket, plain, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	}).Dial(portforward.PortForwardProtocolV1Name)
	return tunnel, err
}

// openStream asks for a connection to a port of the tunnel's pod. The kubelet wants a stream for
// errors with each, and anything that it says there ends the connection.
func openStream(tunnel httpstream.Connection, port int) (httpstream.Stream, error) {
	open := func(kind string) (httpstream.Stream, error) {
		headers := http.Header{}
		headers.Set(corev1.StreamType, kind)
		headers.Set(corev1.PortHeader, strconv.Itoa(port))
		headers.Set(corev1.PortForwardRequestIDHeader, "0")
		return tunnel.CreateStream(headers)
	}
	failures, err := open(corev1.StreamTypeError)
	if err != nil {
		return nil, err
	}
	failures.Close() // for writing
	go func() {
		if size, _ := io.CopyN(io.Discard, failures, 1); size > 0 {
			tunnel.Close()
		}
	}()
	return open(corev1.StreamTypeData)
}
