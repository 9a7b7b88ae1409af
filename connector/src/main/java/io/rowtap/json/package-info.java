/** A faster writer of the JSON that Kafka's own converter writes. */
package io.rowtap.json;
