from clubhouse.models.club import Club
from clubhouse.models.courses import Course, Hole, HolePicture, Tee
from clubhouse.models.members import Gender, Member, Role

__all__ = ["Club", "Course", "Gender", "Hole", "HolePicture", "Member", "Role", "Tee"]
