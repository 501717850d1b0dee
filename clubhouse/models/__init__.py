from clubhouse.models.club import Club
from clubhouse.models.courses import Course, Hole, HolePicture, Tee
from clubhouse.models.imports import DistinctPair, Import, ImportChange
from clubhouse.models.joining import JoinLink, JoinRequest
from clubhouse.models.left_out import LeftOutRow, SkippedRows
from clubhouse.models.members import Gender, Member, Role
from clubhouse.models.notices import EmailChoice, Notice
from clubhouse.models.other_names import ForgottenName, OtherCourseName, OtherMemberName, OtherName, StatedDetails

__all__ = [
    "Club",
    "Course",
    "DistinctPair",
    "EmailChoice",
    "ForgottenName",
    "Gender",
    "Hole",
    "HolePicture",
    "Import",
    "ImportChange",
    "JoinLink",
    "JoinRequest",
    "LeftOutRow",
    "Member",
    "Notice",
    "OtherCourseName",
    "OtherMemberName",
    "OtherName",
    "Role",
    "SkippedRows",
    "StatedDetails",
    "Tee",
]
