package imgest.cli.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.Location;
import imgest.state.RunLog;
import imgest.worker.Worker;
import io.javalin.http.Context;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The records of runs, and starting one. Without a worker the server only reads. */
record RunRoutes(RunLog log, @Nullable Worker worker) {
  void list(Context request) {
    List<ObjectNode> runs =
        log.recent(new Question(request, "limit").number("limit", 20, 1, RunLog.KEPT_AN_ORIGIN));
    runs.forEach(run -> run.remove(List.of("failures", "known_failures")));
    request.json(Map.of("runs", runs, "read_only", worker == null));
  }

  void one(Context request) {
    request.json(
        log.find(request.pathParam("id"))
            .orElseThrow(
                () ->
                    new Refusal(
                        404,
                        "no_such_run",
                        "There is no record of that run. Take an id from /api/runs.")));
  }

  void start(Context request) {
    if (worker == null) {
      throw new Refusal(
          403, "read_only", "This server only reads. Start it with --watch DIR to ingest.");
    }
    Question question = new Question(request, "path", "retry_failed", "reembed");
    if (question.upload().isPresent()) {
      throw Refusal.invalid(
          "The body is not JSON. Send one object, such as {\"path\": \"/photos\"}.");
    }
    Location folder = question.path("path").orElse(null);
    // Asked first, so that the answer says nothing about what lies outside the roots.
    if (folder != null && !worker.covers(folder)) {
      throw new Refusal(
          403,
          "outside_roots",
          "Runs start only in what is watched. Name a folder under "
              + String.join(" or ", worker.roots())
              + ".");
    }
    if (folder instanceof Location.Local local
        && !Files.isDirectory(local.path().toAbsolutePath().normalize())) {
      throw Refusal.invalid("There is no such folder. Check the path.");
    }
    String id =
        worker
            .request(folder, question.flag("retry_failed"), question.flag("reembed"))
            .orElseThrow(() -> Refusal.busy(Worker.MAX_QUEUED_RUNS + " runs are waiting already."));
    request.status(202).header("Location", "runs/" + id).json(Map.of("run_id", id));
  }
}
