/**
 * A stand-in for Apache Doris that real JDBC and HTTP clients talk to over loopback sockets.
 *
 * <p>{@code storage} holds the tables and the rules on what they accept. Three paths reach it:
 * {@code mysql} carries statements to {@code sql}, {@code http} carries Stream Loads to {@code
 * load}, and {@code scan} serves the reads of the Spark and Flink connectors. {@code net} gives
 * each connection a thread, and {@code fault} decides which requests go wrong.
 *
 * <p>The stand-in exists to refuse what Doris refuses. It was written from Doris's source and
 * documentation, and shares no code with the client it tests; passing against it shows agreement
 * with that reading, not with a live server. Whatever it does not implement is an error.
 */
@NullMarked
package imgest.testkit.doris;

import org.jspecify.annotations.NullMarked;
