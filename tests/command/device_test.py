"""The commands that open a device. They share one small problem, and so its kernels."""

import json
import os
import pty
import resource
import signal
import subprocess
import unittest

from command_case import DEVICE, IS_FOR_WINDOWS, QUICK, CommandCase, posix_only

SHAPE = "37x41x29"


class DeviceTest(CommandCase):
    def suite(self, *lines):
        (self.directory / "suite").write_text("\n".join(lines))
        return "--suite", "suite", *DEVICE

    def bench(self, *options, **expected):
        output = self.call("bench", "--json", "--seconds", "0.002", *options, **expected)
        return [json.loads(line) for line in output.splitlines()]

    def test_a_saved_profile_serves_as_a_target(self):
        name = self.call("devices", *DEVICE).splitlines()[0].split(": ", 1)[1]
        self.assertIn(name, self.call("devices", "--device", name[1:].upper()))
        self.call("devices", "--device", "no such thing", status=1, says="no such thing")
        self.call("devices", *DEVICE, "--save", "profile")
        self.hide_drivers()
        self.assertIn("kernel", self.call("dump", "--shape", SHAPE, "--target", "profile"))

    def test_explain_on_a_device_gives_its_verdicts_and_its_choice(self):
        text = self.call("explain", *DEVICE, "--shape", "8x8x8", "--config", QUICK)
        self.assertIn("Vendor features:", text)
        self.assertRegex(text, r"(?m)^\* +[\d.]+ us")

    def test_bench_reports_each_config_and_goes_on_past_a_failure(self):
        suite = self.suite(
            "1x8x33 nt rhs-format=q4_0",
            f"{SHAPE} nn config=default config={QUICK}",
            "999x999x999 nn",
        )
        peer = "openblas" if DEVICE[1] == "cpu" and not IS_FOR_WINDOWS else "none"
        failed, default, pinned = self.bench(
            *suite, "--max-gflop", "1", "--peers", peer, status=1, says="1 of 3 rows failed"
        )
        self.assertIn("33", failed["failure"])
        self.assertIsNone(failed["gflops"])
        self.assertLessEqual(set(QUICK.split(",")), set(pinned["config"].split(",")))
        for row in default, pinned:
            self.assertEqual((row["shape"], row["dtype"], row["layout"]), (SHAPE, "f32", "nn"))
            flops = 1e3 * row["gflops"] * row["microseconds"]
            self.assertAlmostEqual(flops / (2 * 37 * 41 * 29), 1, places=3)
            self.assertTrue(0 < row["error"] < 1e-6)
            self.assertEqual(set(row["peers"]), {peer} - {"none"})
        self.assertEqual(default["peers"], pinned["peers"])

    def test_bench_of_one_problem_leads_with_its_speed_and_keeps_the_config_for_v(self):
        problem = "--shape", SHAPE, "--peers", "none", *DEVICE
        (row,) = self.bench(*problem)
        text = self.call("bench", "--seconds", "0.002", *problem)
        self.assertRegex(text, rf"\A{SHAPE} nn: [\d.]+ GFLOP/s; the result is right\n")
        self.assertIn(row["device"], text)
        self.assertNotIn(row["config"], text)
        text = self.call("bench", "--seconds", "0.002", "-v", *problem)
        self.assertIn(f"Config: {row['config']}\n", text)

    @posix_only
    def test_a_small_stack_still_gives_the_result(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))

        problem = "--shape", "1024x1024x1024", "--dtype", "f64", "--peers", "none"
        (row,) = self.bench(*problem, *DEVICE, preexec_fn=limit)
        self.assertLess(row["error"], 1e-12)

    @posix_only
    def test_a_missing_peer_is_one_short_line(self):
        (self.directory / "libclblast.so.1").write_text("no library")
        (self.directory / "libopenblas.so.0").write_text("no library")
        self.environment["LD_LIBRARY_PATH"] = str(self.directory)
        call = "bench", "--shape", SHAPE, "--seconds", "0.002", *DEVICE
        lines = self.call(*call, stderr=subprocess.STDOUT).splitlines()
        self.assertIn("GFLOP/s", lines[0])
        (note,) = [line for line in lines if "clblast" in line]
        self.assertLess(len(note), 60)
        self.call(*call, "-v", says="libclblast.so.1")

    @posix_only
    def test_ggml_is_a_peer_only_where_it_is_named(self):
        (self.directory / "libggml-base.so").write_text("no library")
        self.environment["LD_LIBRARY_PATH"] = str(self.directory)
        call = "bench", "--shape", SHAPE, "--seconds", "0.002", *DEVICE
        self.call(*call, "--peers", "ggml", status=1, says="ggml: ")
        self.assertNotIn("ggml", self.call(*call, stderr=subprocess.STDOUT))

    def test_dump_for_a_device_is_the_kernel_that_a_call_runs(self):
        name = self.call("devices", *DEVICE).splitlines()[0].split(": ", 1)[1]
        entry = f"{name} | f32,f32,f32 | nnn | 4 | {SHAPE} | {QUICK}"
        (self.directory / "tuning").write_text(f"tilewright_tuning = 1\n{entry}\n")
        configs = set()
        for untuned in (), ("--untuned",):
            problem = "--shape", SHAPE, *DEVICE, *untuned
            (row,) = self.bench(*problem, "--peers", "none")
            self.assertIn(f"// Config: {row['config']}\n", self.call("dump", *problem))
            self.assertEqual("from the tuning file" in self.call("explain", *problem), not untuned)
            configs.add(row["config"])
        self.assertEqual(len(configs), 2)

    def test_explain_says_when_the_default_should_beat_a_tuning_entry(self):
        name = self.call("devices", *DEVICE).splitlines()[0].split(": ", 1)[1]
        problem = "--shape", "1024x1024x1024", *DEVICE
        default = json.loads(self.call("dump", *problem, "--json"))["config"]
        for config in default, "tile=vecmat,stage_m=1,stage_n=4":
            entry = f"{name} | f32,f32,f32 | nnn | 16 | 1024x1024x1024 | {config}"
            (self.directory / "tuning").write_text(f"tilewright_tuning = 1\n{entry}\n")
            text = self.call("explain", *problem)
            self.assertIn("from the tuning file", text)
            self.assertEqual("the default is estimated to beat it" in text, config != default)

    def test_overhead_and_bandwidth_are_measured(self):
        overhead, bandwidth = self.bench("--overhead", "--bandwidth", "--shape", SHAPE, *DEVICE)
        for figure in "first_result_ms", "warm_call_us", "bare_enqueue_us":
            self.assertGreater(overhead[figure], 0)
        self.assertGreater(bandwidth["read_gb_per_s"], 0)

    def test_a_warmed_cache_leaves_nothing_to_compile(self):
        cache = self.directory / "cache"
        self.environment["TILEWRIGHT_CACHE_DIR"] = str(cache)
        suite = self.suite(f"{SHAPE} nn config=default config={QUICK}")
        self.call("cache", "warm", *suite, "--jobs", "2")
        self.bench(*suite, "--peers", "none", "--verbose", says=" 0 misses")
        (cache / "notes.txt").write_text("precious")
        self.assertRegex(self.call("cache", "clear"), "removed [1-9]")
        self.assertIn(": 0 entries", self.call("cache", "info"))
        self.assertEqual((cache / "notes.txt").read_text(), "precious")

    def test_warm_takes_ranges(self):
        self.environment["TILEWRIGHT_CACHE_DIR"] = str(self.directory / "cache")
        self.call("cache", "warm", "--shape", "1 .. 40x64x64", "--config", QUICK, *DEVICE)
        suite = self.suite("1x64x64 nn", "23x64x64 nn", "40x64x64 nn")
        self.bench(*suite, "--config", QUICK, "--peers", "none", "--verbose", says=" 0 misses")
        self.call("cache", "warm", "--shape", "9..2x8x8", *DEVICE, status=1, says="runs backwards")
        self.call("bench", "--shape", "1..2x8x8", status=2, says="only `cache warm` takes")

    def test_bench_checks_groups_experts_and_complex_types(self):
        lines = "50x24x32 nt groups=5", "1x24x32 nt 3 experts=7", "9x8x7 tn dtype=c64"
        rows = self.bench(*self.suite(*lines), "--config", QUICK, "--peers", "none")
        self.assertEqual(tuple(row["problem"] for row in rows), lines)
        ends = rows[0]["ends"]
        self.assertEqual((len(ends), ends[-1], sorted(ends)), (5, 50, ends))
        self.assertAlmostEqual(rows[2]["gflops"] * rows[2]["microseconds"], 8e-3 * 9 * 8 * 7, 3)
        self.call("bench", *self.suite("8x8x8 nn 2 groups=2"), status=1, says="take no batch")

    def test_bench_checks_a_gated_product(self):
        line = "37x24x32 nt 3 dtype=bf16 activation=silu gate=on"
        (row,) = self.bench(*self.suite(line), "--config", QUICK, "--peers", "none")
        self.assertEqual(row["problem"], line)
        self.assertLess(row["error"], 0.01)
        self.call("bench", *self.suite("8x8x8 nn dtype=i8 gate=on"), status=1, says="a gate needs")

    def test_warm_and_bench_draw_the_same_problems(self):
        self.environment["TILEWRIGHT_CACHE_DIR"] = str(self.directory / "cache")
        draw = "--random", "12", "--seed", "0", "--max-gflop", "0.05", "--config", QUICK, *DEVICE
        self.call("cache", "warm", *draw, "--jobs", "2")
        rows = self.bench(*draw, "--peers", "none", "--verbose", says=" 0 misses")
        self.assertEqual({row["seed"] for row in rows}, {0})
        self.assertGreater(len({row["shape"] for row in rows}), 1)

    def test_warm_saves_what_the_shipped_cache_has_and_fails_if_it_cannot(self):
        warm = "cache", "warm", "--shape", SHAPE, "--config", QUICK, *DEVICE, "--dir"
        self.call(*warm, "shipped")
        self.environment["TILEWRIGHT_SHIPPED_CACHE_DIR"] = str(self.directory / "shipped")
        self.call(*warm, "own")
        shipped, own = (sorted(os.listdir(self.directory / name)) for name in ("shipped", "own"))
        self.assertTrue(own and own == shipped)
        for name in own:
            (self.directory / "own" / name).unlink()
            (self.directory / "own" / name).mkdir()
        self.call(*warm, "own", status=1, says="is not saved")

    def test_tune_fails_first_where_it_could_keep_nothing(self):
        tune = "tune", *self.suite(f"{SHAPE} nn", "64x64x64 nn"), "--seconds", "500"
        (self.directory / "notes").write_text("precious")
        for path in "notes", "notes/tuning", ".":
            named = path.replace("/", "\\").replace(".", "directory") if IS_FOR_WINDOWS else path
            self.assertEqual(self.call(*tune, "--tuning-file", path, status=1, says=named), "")
        self.assertEqual((self.directory / "notes").read_text(), "precious")
        for name in "TILEWRIGHT_TUNING_FILE", "XDG_CONFIG_HOME", "HOME":
            self.environment.pop(name, None)
        if not IS_FOR_WINDOWS:  # where Wine sets APPDATA
            self.call(*tune, status=1, says="give --tuning-file")

    def test_a_mistyped_tuning_file_gets_a_message(self):
        problem = "--shape", SHAPE, "--tuning-file", "mistyped"
        self.call("dump", *problem, *DEVICE, says="mistyped")
        self.call("dump", *problem, says="only with --device")

    def test_tune_creates_a_tuning_file_with_no_warning(self):
        problem = "--shape", SHAPE, "--config", QUICK, "--seconds", "0.01", *DEVICE
        process = self.start("tune", *problem, "--tuning-file", "new")
        self.assertNotIn("does not exist", process.communicate()[1])
        self.assertEqual(process.returncode, 0)
        self.assertTrue((self.directory / "new").exists())

    def test_warm_fails_where_it_can_keep_nothing(self):
        suite = self.suite("1x8x33 nt rhs-format=q4_0")
        self.call("cache", "warm", *suite, "--dir", "cache", status=1, says="1 of 1 problems")
        if not IS_FOR_WINDOWS:
            self.directory.chmod(0o777)
            self.call("cache", "warm", *suite, "--dir", ".", status=1, says="write")

    def test_tune_refuses_what_no_buffer_holds_before_it_fills_host_memory(self):
        self.call("tune", "--shape", "1000000x1000000x8", *DEVICE, status=1, says="device's limit")

    @posix_only
    def test_ctrl_c_ends_the_tuning_with_a_result(self):
        terminal, inner = pty.openpty()
        self.addCleanup(os.close, terminal)
        suite = self.suite(f"{SHAPE} nn", "64x64x64 nn")
        process = self.start("tune", *suite, "--seconds", "500", stderr=inner)
        os.close(inner)
        shown = b""
        while b"configs" not in shown:
            shown += os.read(terminal, 256)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=200)
        self.assertEqual(process.returncode, 0)
        self.assertRegex(output, rf"\A{SHAPE} nn: .* the untuned .*\n\Z")

    def test_selftest_tells_passes_from_failures(self):
        suite = self.suite(f"{SHAPE} nn", "1x8x33 nt rhs-format=q4_0")
        report = self.call("selftest", *suite, status=1)
        for part in "Driver: ", "Vendor features:", f"{SHAPE} nn: ok", "1 passed, 1 failed":
            self.assertIn(part, report)

    def test_a_report_has_the_checks_and_becomes_a_profile(self):
        report, profile = self.directory / "report", self.directory / "profile"
        suite = self.suite(f"{SHAPE} nn", "1x8x33 nt rhs-format=q4_0")
        self.call("selftest", *suite, "--report", report, "--seconds", "16", status=1)
        for part in f"# {SHAPE} nn\n#   ok", "#   FAILED: ", "# 1 passed, 1 failed", "\nproblem ":
            self.assertIn(part, report.read_text())
        self.call("fit", "--from", report, "--save", profile)
        self.assertIn("kernel ", self.call("dump", "--target", profile, "--shape", SHAPE))

    def test_selftest_reports_a_fallback_and_still_passes(self):
        suite = self.suite(f"{SHAPE} nn")
        report = self.call("selftest", *suite)
        self.assertIn("1 passed, 0 failed, 0 skipped\nNothing fell back", report)
        name = report.split("Device: ")[1].splitlines()[0]
        entry = f"{name} | f32,f32,f32 | nnn | 4 | {SHAPE} | tile_m=64,stage_m=8"
        (self.directory / "tuning").write_text(f"tilewright_tuning = 1\n{entry}\n")
        report = self.call("selftest", *suite)
        self.assertRegex(report, rf"0 skipped\nFallbacks.*:\n.*line 2 does not fit {SHAPE}")


if __name__ == "__main__":
    unittest.main()
