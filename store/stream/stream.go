// Package stream is all that speaks to Kafka.
package stream

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

const (
	appendTimeout = 5 * time.Second
	partitions    = 12 // of a topic that is made here
	brokerDefault = -1
)

// Options say how to reach a cluster.
type Options struct {
	Brokers []string
	Prefix  string      // of topics and groups
	TLS     *tls.Config // nil for none

	Mechanism      string // of SASL; empty for none
	User, Password string
}

// Kafka is a client whose topics and groups share a prefix.
type Kafka struct {
	client  *kgo.Client
	options []kgo.Opt
	prefix  string
}

// Open does not connect, so a server can start while Kafka is down.
func Open(o Options) (*Kafka, error) {
	options := []kgo.Opt{kgo.SeedBrokers(o.Brokers...), kgo.ClientID("souk"), kgo.MetadataMinAge(time.Second)}
	if o.TLS != nil {
		options = append(options, kgo.DialTLSConfig(o.TLS))
	}
	switch o.Mechanism {
	case "":
	case "plain":
		options = append(options, kgo.SASL(plain.Auth{User: o.User, Pass: o.Password}.AsMechanism()))
	case "scram-sha-256":
		options = append(options, kgo.SASL(scram.Auth{User: o.User, Pass: o.Password}.AsSha256Mechanism()))
	case "scram-sha-512":
		options = append(options, kgo.SASL(scram.Auth{User: o.User, Pass: o.Password}.AsSha512Mechanism()))
	default:
		return nil, fmt.Errorf("the SASL mechanism %q is not plain, scram-sha-256 or scram-sha-512", o.Mechanism)
	}
	client, err := kgo.NewClient(append(options, kgo.ProducerLinger(0), kgo.RecordDeliveryTimeout(appendTimeout))...)
	if err != nil {
		return nil, err
	}
	return &Kafka{client: client, options: options, prefix: o.Prefix + "."}, nil
}

// Close closes the connections.
func (k *Kafka) Close() { k.client.Close() }

// Ping checks that some broker answers.
func (k *Kafka) Ping(ctx context.Context) error { return k.client.Ping(ctx) }

// Topic is a log whose records stay in order for each key.
type Topic struct {
	Name      string // with the prefix
	kafka     *Kafka
	retention time.Duration
}

// Topic makes no call. The retention applies if the topic has to be made.
func (k *Kafka) Topic(name string, retention time.Duration) *Topic {
	return &Topic{Name: k.prefix + name, kafka: k, retention: retention}
}

// Append returns nil once every replica in sync has the record. After an error, it may still arrive.
func (t *Topic) Append(ctx context.Context, key string, value []byte) error {
	// The client cannot give up on a record that it has sent, so the wait is bounded here.
	ctx, cancel := context.WithTimeout(ctx, appendTimeout)
	defer cancel()
	done := make(chan error, 1)
	record := &kgo.Record{Topic: t.Name, Key: []byte(key), Value: value}
	// One caller's leaving would fail the records of those behind it.
	t.kafka.client.TryProduce(context.WithoutCancel(ctx), record, func(_ *kgo.Record, err error) { done <- err })
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// create leaves a topic that exists as it is, and one that this user may not make to the operator.
func (t *Topic) create(ctx context.Context) error {
	topic := kmsg.NewCreateTopicsRequestTopic()
	topic.Topic, topic.NumPartitions, topic.ReplicationFactor = t.Name, partitions, brokerDefault
	topic.Configs = []kmsg.CreateTopicsRequestTopicConfig{
		{Name: "retention.ms", Value: new(fmt.Sprint(t.retention.Milliseconds()))},
		// Only a closed segment is deleted.
		{Name: "segment.ms", Value: new(fmt.Sprint(t.retention.Milliseconds() / 4))},
	}
	request := kmsg.NewCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{topic}
	response, err := request.RequestWith(ctx, t.kafka.client)
	if err != nil {
		return err
	}
	for _, made := range response.Topics {
		err = kerr.ErrorForCode(made.ErrorCode)
	}
	if errors.Is(err, kerr.TopicAlreadyExists) || errors.Is(err, kerr.TopicAuthorizationFailed) {
		return nil
	}
	return err
}
