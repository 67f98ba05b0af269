package io.tidewatch.notification.web;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.ws.rs.core.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a request with an RFC 9457 problem. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    public record Problem(
            String type,
            String title,
            int status,
            String detail,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<?> candidates) {
        static Problem of(Response.StatusType status, String detail, @Nullable List<?> candidates) {
            return new Problem("about:blank", status.getReasonPhrase(), status.getStatusCode(), detail, candidates);
        }
    }

    private ProblemException(Problem problem) {
        super(problem.detail(), null, false, false);
        this.problem = problem;
    }

    public static ProblemException badRequest(String detail) {
        return new ProblemException(Problem.of(Response.Status.BAD_REQUEST, detail, null));
    }

    static ProblemException forbidden(String detail) {
        return new ProblemException(Problem.of(Response.Status.FORBIDDEN, detail, null));
    }

    public static ProblemException notFound(String detail) {
        return new ProblemException(Problem.of(Response.Status.NOT_FOUND, detail, null));
    }

    /** {@code what} is such as "alert". */
    public static ProblemException noSuch(String what) {
        return notFound("There is no " + what + " with this id.");
    }

    public static ProblemException unavailable(String detail) {
        return new ProblemException(Problem.of(Response.Status.SERVICE_UNAVAILABLE, detail, null));
    }

    public static ProblemException conflict(String detail, @Nullable List<?> candidates) {
        return new ProblemException(Problem.of(Response.Status.CONFLICT, detail, candidates));
    }

    public Problem problem() {
        return problem;
    }
}
