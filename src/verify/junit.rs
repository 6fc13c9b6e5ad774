//! A run of `verify` as JUnit XML, for CI.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::brief::Criterion;
use crate::check::CheckResult;
use crate::text::fit_for_xml;
use crate::text::secrets::mask;

/// A manual criterion is a skipped test.
pub fn junit(name: &str, criteria: &[Criterion], results: &[CheckResult]) -> Result<String> {
    let mut suite = TestSuite::new(name);
    for result in results {
        let mut status = TestCaseStatus::success();
        if let Some(miss) = result.miss {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_message(miss.to_string());
            status.set_description(mask(&result.tail));
        }
        let title = format!("{}. {}", result.number, mask(&result.check.command));
        let mut case = TestCase::new(title, status);
        case.set_classname(name).set_time(result.time);
        suite.add_test_case(case);
    }
    for criterion in criteria.iter().filter(|criterion| criterion.is_manual()) {
        let mut status = TestCaseStatus::skipped();
        status.set_message("manual criterion");
        let mut case = TestCase::new(mask(&criterion.text), status);
        case.set_classname(name);
        suite.add_test_case(case);
    }
    let mut report = Report::new("goalify verify");
    report.add_test_suite(suite);
    Ok(fit_for_xml(&report.to_string()?))
}
