/**
 * The embedded store's vector index: HNSW graphs that copies of a picture cannot flood.
 *
 * <p>A walk through a plain HNSW graph keeps the best 200 nodes that it has met. A few hundred
 * copies of one placeholder fill that list, and the walk never leaves them. So here a vector that
 * is close to a node of the graph does not become a node. It joins the group of that node, its
 * <em>leader</em>. A search walks the leaders, and then looks into the groups that could hold a
 * hit. Equal vectors are not even in a group: they are chained to the first of them.
 *
 * <p>A segment's index is an array of ints. It starts with one for each vector: the next equal
 * vector, or -1. Its last int is the position of the root set. A set has one of two forms:
 *
 * <pre>
 * list:  count, vector...
 * graph: -count, entry node, levels, strays, stray node..., then for each node:
 *        vector, radius of its group (a float, in radians), its group's set or -1, its links
 * links: for each level that the node is on, from the lowest: count, node...
 * </pre>
 */
@imgest.api.Internal
@NullMarked
package imgest.store.lucene.graph;

import org.jspecify.annotations.NullMarked;
